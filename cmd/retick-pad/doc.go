// Command retick-pad is the program that a phone runs as its owner's wheel and pedals. It is built
// with GOOS=js GOARCH=wasm, and served as pad.wasm.
package main
