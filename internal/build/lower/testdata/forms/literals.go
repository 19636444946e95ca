package forms

func smallLiteral(i int) int8 {
	table := [2][2]int8{{1, -2}, {1: 3}}
	return table[i][i]
}

func largeLiteral(i int) int32 { return [40]int32{1, 2, 39: 3}[i] }

func writtenLiteral(i int) int32 {
	table := [40]int32{1, 2, 39: 3}
	table[i]++
	return table[1]
}

func partlyConstant(i int) []int { return []int{1, i, 39: 3} }
