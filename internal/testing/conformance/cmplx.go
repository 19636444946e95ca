package conformance

// Every function of package math/cmplx.

import "math/cmplx"

func cmplxCases() []Case { return mathCases(cmplxGroups()) }

func cmplxGroups() []mathGroup {
	return []mathGroup{
		{"CmplxParts", []mathFunc{
			{"Abs", portable, func(a operands) results { return results{cmplx.Abs(a.u())} }},
			{"Conj", exact, func(a operands) results { return parts(cmplx.Conj(a.u())) }},
			{"Inf", exact, func(a operands) results { return parts(cmplx.Inf()) }},
			{"NaN", exact, func(a operands) results { return parts(cmplx.NaN()) }},
			{"IsInf", exact, func(a operands) results { return truth(cmplx.IsInf(a.u())) }},
			{"IsNaN", exact, func(a operands) results { return truth(cmplx.IsNaN(a.u())) }},
			{"Phase", portable, func(a operands) results { return results{cmplx.Phase(a.u())} }},
			{"Polar", portable, func(a operands) results { return pair(cmplx.Polar(a.u())) }},
			{"Rect", portable, func(a operands) results { return parts(cmplx.Rect(a.x, a.y)) }},
		}},
		{"CmplxExponential", []mathFunc{
			{"Exp", viaExp(16), func(a operands) results { return parts(cmplx.Exp(a.u())) }},
			{"Log", viaLog, func(a operands) results { return parts(cmplx.Log(a.u())) }},
			{"Log10", viaLog, func(a operands) results { return parts(cmplx.Log10(a.u())) }},
			{"Sqrt", portable, func(a operands) results { return parts(cmplx.Sqrt(a.u())) }},
			{"Pow", viaExp(16), func(a operands) results { return parts(cmplx.Pow(a.u(), complex(float64(a.n%9)/2, float64(a.n%5)/4))) }},
		}},
		{"CmplxSine", []mathFunc{
			{"Sin", viaExp(16), func(a operands) results { return parts(cmplx.Sin(a.u())) }},
			{"Cos", viaExp(16), func(a operands) results { return parts(cmplx.Cos(a.u())) }},
			{"Sinh", viaExp(16), func(a operands) results { return parts(cmplx.Sinh(a.u())) }},
			{"Cosh", viaExp(16), func(a operands) results { return parts(cmplx.Cosh(a.u())) }},
		}},
		{"CmplxTangent", []mathFunc{
			{"Tan", viaExp(16), func(a operands) results { return parts(cmplx.Tan(a.u())) }},
			{"Cot", viaExp(16), func(a operands) results { return parts(cmplx.Cot(a.u())) }},
			{"Tanh", viaExp(16), func(a operands) results { return parts(cmplx.Tanh(a.u())) }},
		}},
		{"CmplxInverseSine", []mathFunc{
			{"Asin", viaUnstableLog, func(a operands) results { return parts(cmplx.Asin(a.u())) }},
			{"Acos", viaUnstableLog, func(a operands) results { return parts(cmplx.Acos(a.u())) }},
		}},
		{"CmplxInverseHyperbolicSine", []mathFunc{
			{"Asinh", viaUnstableLog, func(a operands) results { return parts(cmplx.Asinh(a.u())) }},
			{"Acosh", viaUnstableLog, func(a operands) results { return parts(cmplx.Acosh(a.u())) }},
		}},
		{"CmplxInverseTangent", []mathFunc{
			{"Atan", portable, func(a operands) results { return parts(cmplx.Atan(a.u())) }},
			{"Atanh", portable, func(a operands) results { return parts(cmplx.Atanh(a.u())) }},
		}},
	}
}
