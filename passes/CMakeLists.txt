# The passes, shared by the plugin and the library. They link no LLVM library: the host has one.
add_library(onchip_passes OBJECT
  bridge/analysis.cpp bridge/annotation.cpp bridge/assembly.cpp bridge/debug.cpp
  bridge/diagnostic.cpp bridge/distance.cpp bridge/functions.cpp bridge/host.cpp bridge/json.cpp
  bridge/kernel.cpp bridge/loop.cpp bridge/memory.cpp bridge/pointer.cpp bridge/transform.cpp
  bridge/trial.cpp
  host/pipeline.c
  kernel/callees.c kernel/digest.c kernel/divergence.c kernel/limit.c kernel/liveness.c
  kernel/pressure.c kernel/summary.c kernel/target.c kernel/traits.c kernel/unit.c
  lint/lost_output.c lint/static_request.c
  loops/inner_loops.c loops/streams.c
  model/appraisal.c model/bodies.c model/choose.c model/choose_slab.c model/cost.c model/estimate.c
  model/forecast.c model/hoisting.c model/odds.c model/price.c model/price_packed.c
  model/profile.c
  object/address.c object/lookups.c object/object.c object/packing.c object/part.c
  object/requests.c object/resolve.c object/runs.c object/window.c
  obstacles/branching.c obstacles/contents.c obstacles/effects.c obstacles/fill.c
  obstacles/forward.c obstacles/inline.c obstacles/mixed.c obstacles/obstacles.c
  obstacles/parameter.c obstacles/reference.c obstacles/scalars.c obstacles/specialise.c
  obstacles/table.c obstacles/trace.c obstacles/uses.c
  parking/choose.c parking/lot.c parking/parkable.c
  plan/check.c plan/read.c plan/seal.c plan/slab.c plan/survey.c plan/write.c
  promote/book.c promote/directions.c promote/explain.c promote/given.c promote/loops.c
  promote/manifest.c promote/parking.c promote/placing.c promote/plan_files.c promote/promote.c
  promote/quotes.c promote/recipe.c promote/tuning.c promote/unrolling.c
  rewrite/anchor.c rewrite/apply.c rewrite/bits.c rewrite/draft.c rewrite/entry.c rewrite/fixed.c
  rewrite/fusion.c rewrite/hot_end.c rewrite/lanes.c rewrite/lengths.c rewrite/local.c
  rewrite/offset.c rewrite/packed.c rewrite/permute.c rewrite/pointer_tables.c rewrite/registers.c
  rewrite/rewrite.c rewrite/ring.c rewrite/slice.c rewrite/transfer.c rewrite/unroll.c
  rewrite/updates.c
  spaces/access.c spaces/callee_copies.c spaces/casts.c spaces/generic_remarks.c spaces/global.c
  spaces/holder.c spaces/initializer.c spaces/integer.c spaces/marked.c spaces/null_choices.c
  spaces/origin.c spaces/retarget.c spaces/space_ir.c spaces/spaces.c spaces/stored_pointers.c
  spaces/twin.c spaces/variant.c
  support/call_groups.c support/clone.c support/collections.c support/inline_ptx.c support/ir.c
  support/lifted.c support/opaque.c support/options.c support/progression.c support/remark.c
  support/rounding.c support/wide_copy.c
  verdict/footprint.c verdict/judge.c verdict/toolkit.c verdict/trial.c verdict/verdict.c)
# Reading LLVM's C++ headers takes most of the build, so the bridge reads them once. Only under this
# name does clang's analyzer look into the files that such a unit includes.
get_target_property(bridge onchip_passes SOURCES)
list(FILTER bridge INCLUDE REGEX "\\.cpp$")
set_source_files_properties(${bridge} PROPERTIES UNITY_GROUP UnifiedSource)
set_target_properties(onchip_passes PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_include_directories(onchip_passes PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_include_directories(onchip_passes SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(onchip_passes PUBLIC m)

add_library(onchip_plugin MODULE bridge/plugin.cpp)
target_link_libraries(onchip_plugin PRIVATE onchip_passes)
target_compile_definitions(onchip_plugin PRIVATE ONCHIP_VERSION="${PROJECT_VERSION}")
set_target_properties(onchip_plugin PROPERTIES PREFIX "" OUTPUT_NAME OnChip-${LLVM_VERSION_MAJOR})
include(bridge/pragma.cmake)
