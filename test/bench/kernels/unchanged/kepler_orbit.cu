// Kepler's equation in double precision, with libdevice's cold argument-reduction tables.
// LAUNCH: threads=2097152 block=256 tolerance=1e-9
// ARGS: f64[n]=0.0..6.0 f64[n]=0.0..0.6 out:f64[n] n 16
#include "bench.h"

extern "C" __global__ void __launch_bounds__(256)
    kepler_orbit(const double *mean_anomalies, const double *eccentricities, double *out, int n,
                 int iterations) {
  int t = thread_index();
  if (t >= n)
    return;
  double mean = mean_anomalies[t], eccentricity = eccentricities[t], anomaly = mean;
  for (int i = 0; i < iterations; i++)
    anomaly -= (anomaly - eccentricity * sin(anomaly) - mean) / (1 - eccentricity * cos(anomaly));
  out[t] = anomaly;
}
