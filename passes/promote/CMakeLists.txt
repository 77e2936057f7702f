target_sources(onchip_passes PRIVATE
  address.c
  object.c
)
