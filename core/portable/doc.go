// Package portable is what rules that compute with floats need in order to get the same bits on every machine.
//
// It has the functions whose namesakes in package math differ between processors, and [Int], a conversion to integers
// that is defined for every float. Each takes the same special cases as its namesake. Their results never change, and
// do not depend on how the program was built. The rest of package math, such as Sqrt, Sin and Atan2, is the same
// on every build that core.NewGame accepts.
package portable
