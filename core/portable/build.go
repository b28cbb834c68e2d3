package portable

// What a game with floats needs of its build. Plain amd64, 386 and WebAssembly need neither.
const (
	// BuildFlag is the flag for go build, run and test that keeps the compiler from fusing a multiply with an add.
	BuildFlag = "-gcflags=all=-d=fmahash=qn"
	// S390XEnv is the environment setting that turns off the vector routines of package math on s390x.
	S390XEnv = "GODEBUG=cpu.vx=off,cpu.vxe=off"
)
