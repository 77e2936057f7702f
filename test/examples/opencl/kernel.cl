__attribute__((reqd_work_group_size(128, 1, 1)))
__kernel void count(__global const uint *samples, __global uint *out, int n) {
  uint counts[16] = {0};
  for (int i = 0; i < n; i++)
    counts[samples[i * get_global_size(0) + get_global_id(0)] % 16]++;
  out[get_global_id(0)] = counts[n % 16];
}
