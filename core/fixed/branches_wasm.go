package fixed

// Go's WebAssembly takes each jump through a table, which costs more than the two multiplies that it would save.
const branchesAreCheap = false
