target_sources(onchip_passes PRIVATE
  ../bridge/annotation.cpp
  ../bridge/memory.cpp
  contents.c
  fill.c
  forward.c
  mixed.c
  origin.c
  parameter.c
  reach.c
  table.c
  uses.c
)
