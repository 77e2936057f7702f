target_sources(onchip_passes PRIVATE
  ../bridge/assembly.cpp
  lost_output.c
  ptx_text.c
  static_request.c
)
