"""Builds a kernel with llvmlite and prints its PTX. Usage: jit.py PATH/libonchip.so"""

# mypy: disable-error-code="import-not-found,import-untyped"
import ctypes
import sys

from llvmlite import binding, ir

word = ir.IntType(32)
module = ir.Module()
pointer = ir.PointerType(word, addrspace=1)
kernel = ir.Function(module, ir.FunctionType(ir.VoidType(), [pointer, word]), "count")
kernel.calling_convention = "ptx_kernel"
data, n = kernel.args
entry, loop, done = (kernel.append_basic_block() for _ in range(3))

# Each thread follows a chain through `data`, and counts its steps by their low bits.
build = ir.IRBuilder(entry)
counts = build.alloca(ir.ArrayType(word, 16))
build.store(ir.ArrayType(word, 16)(None), counts)
tid = ir.Function(module, ir.FunctionType(word, []), "llvm.nvvm.read.ptx.sreg.tid.x")
thread = build.call(tid, [])
build.branch(loop)
build.position_at_end(loop)
at = build.phi(word)
step = build.load(build.gep(data, [at]))
at.add_incoming(thread, entry)
at.add_incoming(step, loop)
count = build.gep(counts, [word(0), build.and_(step, word(15))])
build.store(build.add(build.load(count), word(1)), count)
build.cbranch(build.icmp_unsigned("<", step, n), loop, done)
build.position_at_end(done)
build.store(build.load(build.gep(counts, [word(0), word(0)])), build.gep(data, [thread]))
build.ret_void()

# llvmlite's own LLVM is now at work in this process, and does not meet onchip's.
binding.parse_assembly(str(module)).verify()
text = str(module).encode()

onchip = ctypes.CDLL(sys.argv[1])
onchip.onchip_create.restype = ctypes.c_void_p
onchip.onchip_output.restype = onchip.onchip_error.restype = ctypes.c_char_p
compiler = ctypes.c_void_p(onchip.onchip_create())
onchip.onchip_set(compiler, b"arch", b"sm_90")
onchip.onchip_set(compiler, b"options", b"block-size=128")
if onchip.onchip_compile(compiler, b"count", text, ctypes.c_size_t(len(text))):
    sys.exit(onchip.onchip_error(compiler).decode())
print(onchip.onchip_output(compiler, None).decode())
onchip.onchip_destroy(compiler)
