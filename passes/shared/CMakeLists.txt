target_sources(onchip_passes PRIVATE
  ../bridge/pointer.cpp
  access.c
  casts.c
  explain.c
  holder.c
  initializer.c
  integer.c
  marked.c
  origin.c
  pointer.c
  rewrite.c
  shared.c
  specialise.c
  variant.c
)
