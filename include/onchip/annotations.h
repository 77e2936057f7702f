/* Requests for the place of one per-thread array:
 *
 *     ONCHIP_SHARED float bins[32];
 *
 * They change nothing under other compilers, in host code, or without the plugin. */
#ifndef ONCHIP_ANNOTATIONS_H
#define ONCHIP_ANNOTATIONS_H

/* The plugin defines no macro, so these are live under any clang for NVPTX. */
#if defined(__clang__) && defined(__NVPTX__)
#define ONCHIP_REQUEST(place) __attribute__((annotate("onchip." place)))
#else
#define ONCHIP_REQUEST(place)
#endif

#define ONCHIP_REGISTERS ONCHIP_REQUEST("registers")
#define ONCHIP_SHARED ONCHIP_REQUEST("shared")
#define ONCHIP_LOCAL ONCHIP_REQUEST("local")

#endif
