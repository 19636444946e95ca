package conformance

// Every function of package math.

import "math"

func math64Cases() []Case {
	return append(mathCases(math64Groups()), Case{"MathPastAssembly", pastAssembly})
}

func math64Groups() []mathGroup {
	return []mathGroup{
		{"MathRounding", []mathFunc{
			{"Abs", exact, func(a operands) results { return results{math.Abs(a.x)} }},
			{"Ceil", exact, func(a operands) results { return results{math.Ceil(a.x)} }},
			{"Floor", exact, func(a operands) results { return results{math.Floor(a.x)} }},
			{"Round", exact, func(a operands) results { return results{math.Round(a.x)} }},
			{"RoundToEven", exact, func(a operands) results { return results{math.RoundToEven(a.x)} }},
			{"Trunc", exact, func(a operands) results { return results{math.Trunc(a.x)} }},
			{"Sqrt", exact, func(a operands) results { return results{math.Sqrt(a.x)} }},
			{"Dim", exact, func(a operands) results { return results{math.Dim(a.x, a.y)} }},
			{"Max", exact, func(a operands) results { return results{math.Max(a.x, a.y)} }},
			{"Min", exact, func(a operands) results { return results{math.Min(a.x, a.y)} }},
			{"Copysign", exact, func(a operands) results { return results{math.Copysign(a.x, a.y)} }},
			{"FMA", exact, func(a operands) results {
				return results{math.FMA(a.x, a.y, a.z), math.FMA(a.x, a.y, -float64(a.x*a.y))}
			}},
			{"Modf", exact, func(a operands) results { return pair(math.Modf(a.x)) }},
		}},
		{"MathRepresentation", []mathFunc{
			{"Float64bits", exact, func(a operands) results { return halves(math.Float64bits(a.x)) }},
			{"Float64frombits", exact, func(a operands) results { return results{math.Float64frombits(uint64(a.n) * 0x9e3779b97f4a7c15)} }},
			{"Float32bits", exact, func(a operands) results { return halves(uint64(math.Float32bits(float32(a.n) / 7))) }},
			{"Float32frombits", exact, func(a operands) results { return results{float64(math.Float32frombits(uint32(a.n) * 0x9e3779b9))} }},
			{"Frexp", exact, func(a operands) results { return pair(math.Frexp(a.x)) }},
			{"Ldexp", exact, func(a operands) results { return results{math.Ldexp(a.x, a.n)} }},
			{"Ilogb", exact, func(a operands) results { return results{float64(math.Ilogb(a.x))} }},
			{"Logb", exact, func(a operands) results { return results{math.Logb(a.x)} }},
			{"Inf", exact, func(a operands) results { return results{math.Inf(a.n)} }},
			{"NaN", exact, func(a operands) results { return results{math.NaN(), a.x} }},
			{"IsInf", exact, func(a operands) results { return truth(math.IsInf(a.x, a.n%2)) }},
			{"IsNaN", exact, func(a operands) results { return truth(math.IsNaN(a.x)) }},
			{"Signbit", exact, func(a operands) results { return truth(math.Signbit(a.x)) }},
			{"Nextafter", exact, func(a operands) results { return results{math.Nextafter(a.x, a.y)} }},
			{"Nextafter32", exact, func(a operands) results { return results{float64(math.Nextafter32(float32(a.x), float32(a.y)))} }},
			{"Pow10", exact, func(a operands) results { return results{math.Pow10(a.n)} }},
			{"Mod", exact, func(a operands) results { return results{math.Mod(a.x, a.y)} }},
			{"Remainder", exact, func(a operands) results { return results{math.Remainder(a.x, a.y)} }},
		}},
		{"MathExponential", []mathFunc{
			{"Exp", viaExp(2), func(a operands) results { return results{math.Exp(a.x)} }},
			{"Exp2", viaExp(2), func(a operands) results { return results{math.Exp2(a.x)} }},
			{"Expm1", portable, func(a operands) results { return results{math.Expm1(a.x)} }},
			{"Cbrt", portable, func(a operands) results { return results{math.Cbrt(a.x)} }},
			{"Pow", viaExp(8), func(a operands) results { return results{math.Pow(a.x, a.y)} }},
			{"Hypot", portable, func(a operands) results { return results{math.Hypot(a.x, a.y)} }},
		}},
		{"MathLogarithm", []mathFunc{
			{"Log", viaLog, func(a operands) results { return results{math.Log(a.x)} }},
			{"Log2", portable, func(a operands) results { return results{math.Log2(a.x)} }},
			{"Log10", viaLog, func(a operands) results { return results{math.Log10(a.x)} }},
			{"Log1p", portable, func(a operands) results { return results{math.Log1p(a.x)} }},
		}},
		{"MathTrigonometric", []mathFunc{
			{"Sin", portable, func(a operands) results { return results{math.Sin(a.x)} }},
			{"Cos", portable, func(a operands) results { return results{math.Cos(a.x)} }},
			{"Tan", portable, func(a operands) results { return results{math.Tan(a.x)} }},
			{"Sincos", portable, func(a operands) results { return pair(math.Sincos(a.x)) }},
		}},
		{"MathInverseTrigonometric", []mathFunc{
			{"Asin", portable, func(a operands) results { return results{math.Asin(a.x)} }},
			{"Acos", portable, func(a operands) results { return results{math.Acos(a.x)} }},
			{"Atan", portable, func(a operands) results { return results{math.Atan(a.x)} }},
			{"Atan2", portable, func(a operands) results { return results{math.Atan2(a.x, a.y)} }},
		}},
		{"MathHyperbolic", []mathFunc{
			{"Sinh", viaExp(8), func(a operands) results { return results{math.Sinh(a.x)} }},
			{"Cosh", viaExp(8), func(a operands) results { return results{math.Cosh(a.x)} }},
			{"Tanh", viaExp(8), func(a operands) results { return results{math.Tanh(a.x)} }},
			{"Asinh", portable, func(a operands) results { return results{math.Asinh(a.x)} }},
			{"Acosh", portable, func(a operands) results { return results{math.Acosh(a.x)} }},
			{"Atanh", portable, func(a operands) results { return results{math.Atanh(a.x)} }},
		}},
		{"MathErf", []mathFunc{
			{"Erf", viaExp(8), func(a operands) results { return results{math.Erf(a.x)} }},
			{"Erfc", viaExp(8), func(a operands) results { return results{math.Erfc(a.x)} }},
			{"Erfinv", portable, func(a operands) results { return results{math.Erfinv(a.x)} }},
			{"Erfcinv", portable, func(a operands) results { return results{math.Erfcinv(a.x)} }},
		}},
		{"MathGamma", []mathFunc{
			{"Gamma", viaExp(8), func(a operands) results { return results{math.Gamma(a.x)} }},
			{"Lgamma", viaLog, func(a operands) results { return pair(math.Lgamma(a.x)) }},
		}},
		{"MathBesselJ", []mathFunc{
			{"J0", portable, func(a operands) results { return results{math.J0(a.x)} }},
			{"J1", portable, func(a operands) results { return results{math.J1(a.x)} }},
			{"Jn", portable, func(a operands) results { return results{math.Jn(a.n%12, a.x)} }},
		}},
		{"MathBesselY", []mathFunc{
			{"Y0", viaLog, func(a operands) results { return results{math.Y0(a.x)} }},
			{"Y1", viaLog, func(a operands) results { return results{math.Y1(a.x)} }},
			{"Yn", viaLog, func(a operands) results { return results{math.Yn(a.n%12, a.x)} }},
		}},
	}
}
