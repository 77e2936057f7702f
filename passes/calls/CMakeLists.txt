target_sources(onchip_passes PRIVATE
  obstacles.c
)
