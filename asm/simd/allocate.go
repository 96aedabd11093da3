package simd

import (
	"fmt"
	"slices"
)

// lifetimes returns the first and last step at which each register is live. A
// register that enters a loop lives to the loop's end.
func (k *Kernel) lifetimes() (first, last map[*register]int) {
	first, last = map[*register]int{}, map[*register]int{}
	var loops []int
	for i, s := range k.steps {
		for _, r := range append(s.reads(), s.result, s.spare) {
			if _, seen := first[r]; !seen {
				first[r] = i
			}
			last[r] = i
		}
		switch s.flow {
		case loopStart:
			loops = append(loops, i)
		case loopEnd:
			start := loops[len(loops)-1]
			loops = loops[:len(loops)-1]
			for r := range first {
				if first[r] < start && last[r] > start {
					last[r] = i
				}
			}
		}
	}
	return first, last
}

// allocate numbers the registers in one pass over the steps.
func (k *Kernel) allocate() {
	first, last := k.lifetimes()
	// x86 keeps back SP, BP and K0, and arm64 everything from R16 on.
	holders := [...][]*register{general: make([]*register, 16), vector: make([]*register, k.Registers), predicate: make([]*register, 7)}
	if k.Target.IsX86() {
		holders[general] = holders[general][:len(x86General)]
	}
	// take gives r a number whose holder is last needed before step until.
	take := func(r *register, until int, preferred *register) {
		bank := holders[r.class]
		if preferred != nil && last[preferred] <= until {
			r.number = preferred.number
		} else if r.number = slices.IndexFunc(bank, func(h *register) bool { return h == nil || last[h] < until }); r.number < 0 {
			panic(fmt.Sprintf("%s: %s has too few %s registers", k.name, k.Target, [...]string{"general", "vector", "mask"}[r.class]))
		}
		bank[r.number] = r
	}
	for i, s := range k.steps {
		if s.spare != nil {
			take(s.spare, i, nil)
		}
		switch {
		case s.result == nil || first[s.result] < i:
		case s.tied >= 0:
			take(s.result, i, s.args[s.tied])
		default:
			take(s.result, i+1, nil)
		}
	}
}
