;; `_startup`, an extension module for the two things that componentize-py has no setting for.
(module
  (@dylink.0 (mem-info (memory 256 4) (table 1 0)) (needed "libc.so" "libpython3.14.so"))
  (import "env" "memory" (memory 1))
  (import "env" "__indirect_function_table" (table 1 funcref))
  (import "env" "__memory_base" (global $data i32))
  (import "env" "__table_base" (global $functions i32))
  (import "env" "__stack_pointer" (global $stack (mut i32)))
  (import "env" "putenv" (func $putenv (param i32) (result i32)))
  (import "env" "malloc" (func $malloc (param i32) (result i32)))
  (import "env" "PyModule_Create2" (func $create_module (param i32 i32) (result i32)))
  (import "env" "PyObject_CallNoArgs" (func $call (param i32) (result i32)))

  (data (global.get $data) "PYTHONHASHSEED=0\00_startup\00on_large_stack\00")
  (elem (global.get $functions) $on_large_stack)

  (func $at (param $offset i32) (result i32)
    (i32.add (global.get $data) (local.get $offset)))

  ;; Runs before Python starts. Sets keep one order, so the same code gets the same score.
  (func (export "_initialize")
    (drop (call $putenv (global.get $data))))

  ;; on_large_stack(function) calls it on a stack of 64 MB, for recursion through C code.
  ;; That lies above the first stack, so Python's own check of the address never objects.
  (func $on_large_stack (param $module i32) (param $function i32) (result i32)
    (local $before i32)
    (local.set $before (global.get $stack))
    (global.set $stack (i32.add (call $malloc (i32.const 0x4000000)) (i32.const 0x4000000)))
    (call $call (local.get $function))
    (global.set $stack (local.get $before)))

  (func (export "PyInit__startup") (result i32)
    ;; A PyMethodDef at 64: the name, the function and METH_O.
    (i32.store (call $at (i32.const 64)) (call $at (i32.const 26)))
    (i32.store (call $at (i32.const 68)) (global.get $functions))
    (i32.store (call $at (i32.const 72)) (i32.const 8))
    ;; A PyModuleDef at 128: an immortal's count of references, the name, the size and the methods.
    (i32.store (call $at (i32.const 128)) (i32.const 0x70000000))
    (i32.store (call $at (i32.const 148)) (call $at (i32.const 17)))
    (i32.store (call $at (i32.const 156)) (i32.const -1))
    (i32.store (call $at (i32.const 160)) (call $at (i32.const 64)))
    (call $create_module (call $at (i32.const 128)) (i32.const 1013))))
