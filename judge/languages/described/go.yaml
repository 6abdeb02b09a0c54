title: Go
suffixes: [.go]
spellings: [golang]
tool: go
package: golang-go
home: [go, env, GOROOT]
reads: ["{home}", "{home}/*", "{home}/pkg/*"] # Debian links parts of it to other folders.
build: ["{tool}", build, -ldflags=-s -w, -o, "{program}", "{sources}"]
run: ["{program}"]
environment:
  GOROOT: "{home}"
  GOCACHE: "{cache}"
  GO111MODULE: "off"
  GOTOOLCHAIN: local
  CGO_ENABLED: "0" # So no other compiler runs.
  GOMAXPROCS: "1"
  GOMEMLIMIT: "{memory_mb}MiB"
  GODEBUG: randautoseed=0
extra_mb: 16
message: '^(?:panic|fatal error): .*'
errors:
  index: index out of range|slice bounds out of range
  zero_division: integer divide by zero
  "null": nil pointer dereference|entry in nil map
  recursion: stack overflow
  memory: out of memory
  forbidden: permission denied|operation not permitted
keywords: >-
  break case chan const continue default defer else fallthrough for func go goto if import
  interface map package range return select struct switch type var
known_names: true false nil append bool byte cap error float64 int int64 len make rune string
quotes: ['"', "'", "`"]
comment: //
starter: |
  package main

  import "fmt"

  func main() {
      // {comment}
      fmt.Println()
  }
# What it imports is compiled once, and is then in each student's copy of the cache.
sample: |
  package main

  import (
      _ "bufio"
      _ "container/heap"
      _ "container/list"
      "fmt"
      _ "io/ioutil"
      _ "log"
      _ "math/big"
      _ "math/rand"
      _ "regexp"
  )

  func main() {
      var n int
      fmt.Scan(&n)
      fmt.Println(2 * n)
  }
