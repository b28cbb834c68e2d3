package target

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/cpu"
)

//go:embed node.js
var nodeScript string

func (built artifact) command(name string, args ...string) launcher {
	return func(ctx context.Context, stdin *os.File, stdout, stderr io.Writer) error {
		cmd := exec.CommandContext(ctx, name, args...)
		cmd.Env = append(cmd.Environ(), built.env...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
		return cmd.Run()
	}
}

func direct() (loader, error) {
	return func(_ context.Context, built artifact) (launcher, error) { return built.command(built.path), nil }, nil
}

func hasAMD64v3() bool {
	return runtime.GOARCH == "amd64" && cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI2
}

// processor describes a build for another processor, which runs directly if this
// one can run it and under qemu-user otherwise.
func processor(name, goarch, qemuArch string, runsHere bool, env ...string) Target {
	qemu := func() (loader, error) { return findQemu(qemuArch) }
	fuses := goarch != "386"
	if !runsHere {
		return Target{name, name, append(env, "GOOS=linux", "GOARCH="+goarch), fuses, qemu}
	}
	load := func(ctx context.Context, built artifact) (launcher, error) {
		// A kernel may be built without support for 32-bit programs.
		if err := exec.CommandContext(ctx, built.path).Run(); !errors.Is(err, syscall.ENOEXEC) {
			return built.command(built.path), nil
		}
		emulate, err := qemu()
		if err != nil {
			return nil, err
		}
		return emulate(ctx, built)
	}
	return Target{name, name, append(env, "GOOS="+runtime.GOOS, "GOARCH="+goarch), fuses, func() (loader, error) { return load, nil }}
}

func findQemu(arch string) (loader, error) {
	for _, name := range []string{"qemu-" + arch, "qemu-" + arch + "-static"} {
		if qemu, err := exec.LookPath(name); err == nil {
			return func(_ context.Context, built artifact) (launcher, error) { return built.command(qemu, built.path), nil }, nil
		}
	}
	return nil, fmt.Errorf("%w: no qemu-%s on PATH: on Linux install it, as with `apt install qemu-user`", ErrUnavailable, arch)
}

func findNode() (loader, error) {
	node, err := exec.LookPath("node")
	if err != nil {
		return nil, fmt.Errorf("%w: no node on PATH: install Node.js, as with `apt install nodejs`", ErrUnavailable)
	}
	return func(_ context.Context, built artifact) (launcher, error) {
		return built.command(node, "--eval", nodeScript, built.source.wasmExec(), built.path), nil
	}, nil
}
