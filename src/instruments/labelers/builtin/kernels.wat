;; The inner loops of builtin-2, in WebAssembly with 128-bit vectors. Every argument that names an array is an
;; address in `memory`. scripts/classifier/assemble.ts turns this file into corpora/classifier/kernels.wasm.
(module
  (import "network" "memory" (memory 1))

  ;; output = max(floor, weights · input + bias), in 32-bit floats, sixteen outputs at a time.
  ;; For each sixteen, `weights` holds their biases and then their weights for each input in turn. Many inputs are zero,
  ;; so the offsets of the others are first listed at the start of the memory.
  (func (export "dense")
    (param $weights i32) (param $input i32) (param $inputs i32) (param $output i32) (param $outputs i32) (param $floor f32)
    (local $at i32) (local $listEnd i32) (local $offset i32) (local $row i32) (local $outputEnd i32)
    (local $x v128) (local $a v128) (local $b v128) (local $c v128) (local $d v128)
    (local.set $inputs (i32.shl (local.get $inputs) (i32.const 2)))
    (loop $list
      (i32.store (local.get $listEnd) (local.get $offset))
      (local.set $listEnd (i32.add (local.get $listEnd)
        (i32.shl (i32.ne (i32.load (i32.add (local.get $input) (local.get $offset))) (i32.const 0)) (i32.const 2))))
      (br_if $list (i32.lt_u (local.tee $offset (i32.add (local.get $offset) (i32.const 4))) (local.get $inputs))))
    (local.set $outputEnd (i32.add (local.get $output) (i32.shl (local.get $outputs) (i32.const 2))))
    (loop $sixteen
      (local.set $a (v128.load offset=0 (local.get $weights)))
      (local.set $b (v128.load offset=16 (local.get $weights)))
      (local.set $c (v128.load offset=32 (local.get $weights)))
      (local.set $d (v128.load offset=48 (local.get $weights)))
      (local.set $at (i32.const 0))
      ;; With none listed this runs once, on an input that is zero.
      (loop $eachInput
        (local.set $offset (i32.load (local.get $at)))
        (local.set $x (v128.load32_splat (i32.add (local.get $input) (local.get $offset))))
        (local.set $row (i32.add (local.get $weights) (i32.shl (local.get $offset) (i32.const 4))))
        (local.set $a (f32x4.add (local.get $a) (f32x4.mul (local.get $x) (v128.load offset=64 (local.get $row)))))
        (local.set $b (f32x4.add (local.get $b) (f32x4.mul (local.get $x) (v128.load offset=80 (local.get $row)))))
        (local.set $c (f32x4.add (local.get $c) (f32x4.mul (local.get $x) (v128.load offset=96 (local.get $row)))))
        (local.set $d (f32x4.add (local.get $d) (f32x4.mul (local.get $x) (v128.load offset=112 (local.get $row)))))
        (br_if $eachInput (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 4))) (local.get $listEnd))))
      (local.set $weights (i32.add (local.get $weights) (i32.add (i32.shl (local.get $inputs) (i32.const 4)) (i32.const 64))))
      (local.set $x (f32x4.splat (local.get $floor)))
      (v128.store offset=0 (local.get $output) (f32x4.pmax (local.get $a) (local.get $x)))
      (v128.store offset=16 (local.get $output) (f32x4.pmax (local.get $b) (local.get $x)))
      (v128.store offset=32 (local.get $output) (f32x4.pmax (local.get $c) (local.get $x)))
      (v128.store offset=48 (local.get $output) (f32x4.pmax (local.get $d) (local.get $x)))
      (br_if $sixteen (i32.lt_u (local.tee $output (i32.add (local.get $output) (i32.const 64))) (local.get $outputEnd)))))

  ;; The same for inputs and weights of 16 bits, which are multiplied eight at a time: max(floor, gain × scale × sum + bias).
  ;; For each sixteen outputs, `weights` holds their scales and biases, and then their weights for each pair of inputs.
  (func (export "wholeDense")
    (param $weights i32) (param $input i32) (param $inputs i32) (param $output i32) (param $outputs i32)
    (param $floor f32) (param $gain f32)
    (local $at i32) (local $inputEnd i32) (local $head i32) (local $outputEnd i32)
    (local $x v128) (local $a v128) (local $b v128) (local $c v128) (local $d v128)
    (local.set $inputEnd (i32.add (local.get $input) (i32.shl (local.get $inputs) (i32.const 1))))
    (local.set $outputEnd (i32.add (local.get $output) (i32.shl (local.get $outputs) (i32.const 2))))
    (loop $sixteen
      (local.set $a (local.tee $b (local.tee $c (local.tee $d (v128.const i64x2 0 0)))))
      (local.set $weights (i32.add (local.tee $head (local.get $weights)) (i32.const 128)))
      (local.set $at (local.get $input))
      (loop $eachPair
        (local.set $x (v128.load32_splat (local.get $at)))
        (local.set $a (i32x4.add (local.get $a) (i32x4.dot_i16x8_s (local.get $x) (v128.load offset=0 (local.get $weights)))))
        (local.set $b (i32x4.add (local.get $b) (i32x4.dot_i16x8_s (local.get $x) (v128.load offset=16 (local.get $weights)))))
        (local.set $c (i32x4.add (local.get $c) (i32x4.dot_i16x8_s (local.get $x) (v128.load offset=32 (local.get $weights)))))
        (local.set $d (i32x4.add (local.get $d) (i32x4.dot_i16x8_s (local.get $x) (v128.load offset=48 (local.get $weights)))))
        (local.set $weights (i32.add (local.get $weights) (i32.const 64)))
        (br_if $eachPair (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 4))) (local.get $inputEnd))))
      (local.set $x (f32x4.splat (local.get $gain)))
      (v128.store offset=0 (local.get $output) (f32x4.pmax (f32x4.splat (local.get $floor)) (f32x4.add (v128.load offset=64 (local.get $head))
        (f32x4.mul (f32x4.mul (local.get $x) (v128.load offset=0 (local.get $head))) (f32x4.convert_i32x4_s (local.get $a))))))
      (v128.store offset=16 (local.get $output) (f32x4.pmax (f32x4.splat (local.get $floor)) (f32x4.add (v128.load offset=80 (local.get $head))
        (f32x4.mul (f32x4.mul (local.get $x) (v128.load offset=16 (local.get $head))) (f32x4.convert_i32x4_s (local.get $b))))))
      (v128.store offset=32 (local.get $output) (f32x4.pmax (f32x4.splat (local.get $floor)) (f32x4.add (v128.load offset=96 (local.get $head))
        (f32x4.mul (f32x4.mul (local.get $x) (v128.load offset=32 (local.get $head))) (f32x4.convert_i32x4_s (local.get $c))))))
      (v128.store offset=48 (local.get $output) (f32x4.pmax (f32x4.splat (local.get $floor)) (f32x4.add (v128.load offset=112 (local.get $head))
        (f32x4.mul (f32x4.mul (local.get $x) (v128.load offset=48 (local.get $head))) (f32x4.convert_i32x4_s (local.get $d))))))
      (br_if $sixteen (i32.lt_u (local.tee $output (i32.add (local.get $output) (i32.const 64))) (local.get $outputEnd)))))

  ;; `summary` is three lists as long as `units`. The first two gain the units times a weight, and the third keeps their maxima.
  (func (export "gather") (param $units i32) (param $size i32) (param $summary i32) (param $first f32) (param $second f32)
    (local $unitEnd i32) (local $at i32) (local $x v128)
    (local.set $unitEnd (i32.add (local.get $units) (local.tee $size (i32.shl (local.get $size) (i32.const 2)))))
    (loop $four
      (local.set $x (v128.load (local.get $units)))
      (v128.store (local.get $summary)
        (f32x4.add (v128.load (local.get $summary)) (f32x4.mul (local.get $x) (f32x4.splat (local.get $first)))))
      (v128.store (local.tee $at (i32.add (local.get $summary) (local.get $size)))
        (f32x4.add (v128.load (local.get $at)) (f32x4.mul (local.get $x) (f32x4.splat (local.get $second)))))
      (v128.store (local.tee $at (i32.add (local.get $at) (local.get $size))) (f32x4.pmax (v128.load (local.get $at)) (local.get $x)))
      (local.set $summary (i32.add (local.get $summary) (i32.const 16)))
      (br_if $four (i32.lt_u (local.tee $units (i32.add (local.get $units) (i32.const 16))) (local.get $unitEnd)))))

  ;; Each filter's highest response, or 0, over `windows` windows of three tokens, in 16 bits, 32 filters at a time.
  ;; `tokens` lists the addresses of the tokens' terms. A token has, for each 32 filters, 32 terms of 16 bits for each
  ;; of the three places in a window. A response is the sum of three terms.
  (func (export "pool") (param $tokens i32) (param $windows i32) (param $output i32) (param $filters i32)
    (local $at i32) (local $tokenEnd i32) (local $outputEnd i32) (local $offset i32)
    (local $left i32) (local $middle i32) (local $right i32)
    (local $a v128) (local $b v128) (local $c v128) (local $d v128)
    (local.set $tokenEnd (i32.add (local.get $tokens) (i32.shl (local.get $windows) (i32.const 2))))
    (local.set $outputEnd (i32.add (local.get $output) (i32.shl (local.get $filters) (i32.const 1))))
    (loop $thirtyTwo
      (local.set $a (local.tee $b (local.tee $c (local.tee $d (v128.const i64x2 0 0)))))
      (local.set $at (local.get $tokens))
      (loop $eachWindow
        (local.set $left (i32.add (local.get $offset) (i32.load offset=0 (local.get $at))))
        (local.set $middle (i32.add (local.get $offset) (i32.load offset=4 (local.get $at))))
        (local.set $right (i32.add (local.get $offset) (i32.load offset=8 (local.get $at))))
        (local.set $a (i16x8.max_s (local.get $a) (i16x8.add_sat_s (v128.load offset=0 (local.get $left))
          (i16x8.add_sat_s (v128.load offset=64 (local.get $middle)) (v128.load offset=128 (local.get $right))))))
        (local.set $b (i16x8.max_s (local.get $b) (i16x8.add_sat_s (v128.load offset=16 (local.get $left))
          (i16x8.add_sat_s (v128.load offset=80 (local.get $middle)) (v128.load offset=144 (local.get $right))))))
        (local.set $c (i16x8.max_s (local.get $c) (i16x8.add_sat_s (v128.load offset=32 (local.get $left))
          (i16x8.add_sat_s (v128.load offset=96 (local.get $middle)) (v128.load offset=160 (local.get $right))))))
        (local.set $d (i16x8.max_s (local.get $d) (i16x8.add_sat_s (v128.load offset=48 (local.get $left))
          (i16x8.add_sat_s (v128.load offset=112 (local.get $middle)) (v128.load offset=176 (local.get $right))))))
        (br_if $eachWindow (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 4))) (local.get $tokenEnd))))
      (v128.store offset=0 (local.get $output) (local.get $a))
      (v128.store offset=16 (local.get $output) (local.get $b))
      (v128.store offset=32 (local.get $output) (local.get $c))
      (v128.store offset=48 (local.get $output) (local.get $d))
      (local.set $offset (i32.add (local.get $offset) (i32.const 192)))
      (br_if $thirtyTwo (i32.lt_u (local.tee $output (i32.add (local.get $output) (i32.const 64))) (local.get $outputEnd))))))
