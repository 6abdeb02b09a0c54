title: Rust
suffixes: [.rs]
tool: rustc
package: rustc
home: [rustc, --print, sysroot]
reads: ["{home}/bin", "{home}/lib", "{home}/libexec", "{home}/*-linux-gnu"]
build:
  - "{tool}"
  - --edition=2021
  - -O
  - -Ccodegen-units=1
  - -Cstrip=symbols
  - -Awarnings
  - --error-format=short
  - -o
  - "{program}"
  - "{main}"
run: ["{program}"]
imports: '\bmod\s+(\w+)\s*;'
message: 'panicked at (?:\S+\n)?(.*)'
errors:
  index: index out of bounds|out of range for slice
  zero_division: divide by zero|divisor of zero
  "null": on a `None` value
  recursion: has overflowed its stack
  memory: memory allocation of \d+ bytes failed
  forbidden: PermissionDenied
keywords: >-
  as break const continue crate dyn else enum fn for if impl in let loop match mod move mut pub ref
  return self Self static struct trait type unsafe use where while
known_names: true false bool char f64 i32 i64 u8 u32 u64 usize str Err None Ok Option Some String Vec
quotes: ['"']
comment: //
starter: |
  use std::io::Read;

  fn main() {
      let mut input = String::new();
      std::io::stdin().read_to_string(&mut input).unwrap();
      // {comment}
  }
sample: |
  fn main() {
      let mut line = String::new();
      std::io::stdin().read_line(&mut line).unwrap();
      println!("{}", 2 * line.trim().parse::<i64>().unwrap());
  }
