// Rust has no address spaces, so the section is what makes TILE shared.
// `no_core` spares this example the nvptx64 standard library; a real crate uses `no_std`.
#![feature(abi_ptx, intrinsics, lang_items, no_core, rustc_attrs)]
#![no_core]
#![allow(internal_features)]

#[link_section = ".shared"]
static mut TILE: [u32; 256] = [0; 256];

#[no_mangle]
pub unsafe extern "ptx-kernel" fn exchange(out: *mut u32, value: u32, to: usize, from: usize) {
    let tile = &raw mut TILE as *mut u32;
    *offset(tile, to) = value;
    *out = *offset(tile, from);
}

// What `core` would give.
#[rustc_intrinsic]
unsafe fn offset<Pointer, Distance>(base: Pointer, distance: Distance) -> Pointer;
#[lang = "drop_in_place"]
unsafe fn drop_in_place<T: PointeeSized>(_: *mut T) {}
#[lang = "pointee_sized"]
trait PointeeSized {}
#[lang = "meta_sized"]
trait MetaSized: PointeeSized {}
#[lang = "sized"]
trait Sized: MetaSized {}
#[lang = "copy"]
trait Copy {}
impl Copy for u32 {}
impl Copy for usize {}
impl<T> Copy for *mut T {}
