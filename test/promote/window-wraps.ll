; %i starts from a phi and never wraps. %k starts from one input of that phi, and wraps: it must not
; inherit the flags of %i while the window of %b is sought.
; RUN: %opt -passes=onchip -pass-remarks=onchip %s -disable-output 2>&1 | not grep -F '[ring]'
; RUN: %compare %s --passes onchip
target triple = "nvptx64-nvidia-cuda"

; LAUNCH: block=1 grid=1 args=words,out,200,100,0
define ptx_kernel void @k(ptr %in, ptr %out, i32 %x32, i32 %n, i32 %c32) {
entry:
  %b = alloca [128 x i32], align 4
  %a = alloca [300 x i32], align 4
  %x = trunc i32 %x32 to i8
  %c = trunc i32 %c32 to i1
  %n64 = zext i32 %n to i64
  br label %fill
fill:
  %f = phi i64 [0, %entry], [%f1, %fill]
  %pin = getelementptr inbounds i32, ptr %in, i64 %f
  %vin = load i32, ptr %pin
  %pb = getelementptr inbounds i32, ptr %b, i64 %f
  store i32 %vin, ptr %pb
  %f1 = add nuw nsw i64 %f, 1
  %fc = icmp ult i64 %f1, 128
  br i1 %fc, label %fill, label %pick
pick:
  store i32 7, ptr %a
  %x64 = zext i8 %x to i64
  %p0 = getelementptr inbounds i32, ptr %a, i64 %x64
  store i32 9, ptr %p0
  br i1 %c, label %left, label %join
left:
  store volatile i32 1, ptr %out
  br label %join
join:
  %s = phi i8 [%x, %left], [0, %pick]
  br label %loop
loop:
  %t = phi i64 [0, %join], [%t1, %loop]
  %i = phi i8 [%s, %join], [%i1, %loop]
  %k = phi i8 [%x, %join], [%k1, %loop]
  %k64 = zext i8 %k to i64
  %p = getelementptr inbounds i32, ptr %a, i64 %k64
  %v = load i32, ptr %p
  %v1 = add i32 %v, 1
  %q = getelementptr inbounds i32, ptr %p, i64 1
  store i32 %v1, ptr %q
  %i1 = add nuw i8 %i, 1
  %k1 = add i8 %k, 1
  %t1 = add i64 %t, 1
  %go = icmp ult i64 %t1, %n64
  br i1 %go, label %loop, label %end
end:
  %i64 = sext i8 %i to i64
  %r = getelementptr inbounds i32, ptr %b, i64 %i64
  %w = load i32, ptr %r
  store i32 %v1, ptr %out
  %o1 = getelementptr inbounds i32, ptr %out, i64 1
  store i32 %w, ptr %o1
  ret void
}
