package forms

func branches(x int) int {
	if x < 0 || x > 9 {
		x = out[0]
	}
	return x + 1
}

func leavesTwoLoops(rows [][]int) (sum int) {
outer:
	for _, row := range rows {
		for _, v := range row {
			if v < 0 {
				break outer
			}
			sum += v
		}
	}
	return sum
}

func rangeOfNothing(p *[4]int) (sum int) {
	for i := range *p {
		sum += i
	}
	return sum
}

func constantCondition() int {
	if false {
		go constantCondition()
	}
	return 1
}

func panics() { panic("no") }

func prints(x int) { println(x) }
