target_sources(onchip_passes PRIVATE
  ../bridge/call.cpp
  inline.c
  obstacles.c
  reference.c
  scalars.c
  specialise.c
  trace.c
)
