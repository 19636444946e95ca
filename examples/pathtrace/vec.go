// This file holds the vector arithmetic.

package main

import "github.com/throng/throng/f32"

// A Vec is a point, a direction, or an amount of red, green and blue light.
type Vec struct{ X, Y, Z float32 }

func (a Vec) Add(b Vec) Vec       { return Vec{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }
func (a Vec) Sub(b Vec) Vec       { return Vec{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }
func (a Vec) Mul(b Vec) Vec       { return Vec{a.X * b.X, a.Y * b.Y, a.Z * b.Z} }
func (a Vec) Scale(s float32) Vec { return Vec{a.X * s, a.Y * s, a.Z * s} }
func (a Vec) Dot(b Vec) float32   { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }
func (a Vec) Unit() Vec           { return a.Scale(1 / f32.Sqrt(a.Dot(a))) }

func (a Vec) Cross(b Vec) Vec {
	return Vec{a.Y*b.Z - a.Z*b.Y, a.Z*b.X - a.X*b.Z, a.X*b.Y - a.Y*b.X}
}

// Reflect mirrors a in the surface with the given unit normal.
func (a Vec) Reflect(normal Vec) Vec { return a.Sub(normal.Scale(2 * a.Dot(normal))) }

// A Ray is a half line. Dir has length 1.
type Ray struct{ Origin, Dir Vec }

func (r Ray) At(t float32) Vec { return r.Origin.Add(r.Dir.Scale(t)) }
