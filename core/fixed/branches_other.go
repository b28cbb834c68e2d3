//go:build !wasm

package fixed

const branchesAreCheap = true
