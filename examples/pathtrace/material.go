// This file says what surfaces do with light.

package main

import "github.com/throng/throng/f32"

// A Hit is where a ray meets a surface.
type Hit struct {
	Point  Vec
	Normal Vec  // faces the ray
	Inside bool // the ray came from within the object
}

// A Material turns a path that reaches it.
type Material interface {
	// Scatter returns the path's new direction, of any length, and the
	// share of each colour that survives.
	Scatter(dir Vec, hit Hit, random *Random) (out, tint Vec)
}

// Paint is matt: it scatters by Lambert's cosine law.
type Paint struct{ Color Vec }

func (p Paint) Scatter(_ Vec, hit Hit, random *Random) (out, tint Vec) {
	// Just short of 1, so that the two cannot cancel.
	return hit.Normal.Add(random.Direction().Scale(0.999)), p.Color
}

// Tiles is a floor of two paints in unit squares.
type Tiles struct{ Even, Odd Paint }

func (t Tiles) Scatter(dir Vec, hit Hit, random *Random) (out, tint Vec) {
	paint := t.Even
	if int32(f32.Floor(hit.Point.X)+f32.Floor(hit.Point.Z))%2 != 0 {
		paint = t.Odd
	}
	return paint.Scatter(dir, hit, random)
}

// Metal is a mirror, blurred by a Roughness from 0 to less than 1.
type Metal struct {
	Color     Vec
	Roughness float32
}

func (m Metal) Scatter(dir Vec, hit Hit, random *Random) (out, tint Vec) {
	out = dir.Reflect(hit.Normal).Add(random.Direction().Scale(m.Roughness))
	if out.Dot(hit.Normal) < 0 {
		out = out.Reflect(hit.Normal)
	}
	return out, m.Color
}

// Glass refracts by Snell's law, and reflects by Schlick's approximation.
type Glass struct{ Index float32 }

func (g Glass) Scatter(dir Vec, hit Hit, random *Random) (out, tint Vec) {
	ratio := 1 / g.Index
	if hit.Inside {
		ratio = g.Index
	}
	cosIn := -dir.Dot(hit.Normal)
	cosOutSquared := 1 - ratio*ratio*(1-cosIn*cosIn)
	r, m := (1-ratio)/(1+ratio), 1-cosIn
	if cosOutSquared < 0 || random.Float() < r*r+(1-r*r)*m*m*m*m*m {
		return dir.Reflect(hit.Normal), Vec{1, 1, 1}
	}
	return dir.Scale(ratio).Add(hit.Normal.Scale(ratio*cosIn - f32.Sqrt(cosOutSquared))), Vec{1, 1, 1}
}
