// Package fixed is arithmetic that gives the same bits on every machine: a
// fixed-point number, vectors, and an angle that wraps, with their own square
// root, powers, logarithm and trigonometry.
//
// Add, subtract and compare a [Num] with Go's operators, and scale it by a whole
// number with * and /. Multiply or divide two of them with [Num.Mul] and
// [Num.Div], and slow something down with [Num.Damp]. Write a constant from [One],
// as in fixed.One * 35 / 100, and read one from text with [Parse].
//
// [FromFloat], [Num.Float] and their like are for drawing and for tools. Only the
// rules of a game with floats may call them.
package fixed
