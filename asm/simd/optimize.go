package simd

import (
	"slices"
	"strings"
)

func (k *Kernel) optimize() {
	k.steps = slices.Insert(k.steps, 1, k.held.loads...) // after the pool's address
	for k.dropUnused() {
	}
	k.mergeMoves()
	if k.Target.IsX86() {
		k.foldLoads()
	}
	k.weaveStrands()
}

func (k *Kernel) count() (reads, writes map[*register]int) {
	reads, writes = map[*register]int{}, map[*register]int{}
	for _, s := range k.steps {
		writes[s.result]++
		for _, r := range s.reads() {
			reads[r]++
		}
	}
	return reads, writes
}

func (k *Kernel) dropUnused() (dropped bool) {
	reads, _ := k.count()
	before := len(k.steps)
	k.steps = slices.DeleteFunc(k.steps, func(s *step) bool { return s.result != nil && reads[s.result] == 0 })
	return len(k.steps) < before
}

// producer returns the place of the step that writes r for step i, or -1 if a
// branch or a step that is in the way comes between them.
func (k *Kernel) producer(r *register, i int, inTheWay func(*step) bool) int {
	for j := i - 1; j >= 0 && k.steps[j].flow == straight; j-- {
		if k.steps[j].result == r {
			return j
		}
		if inTheWay(k.steps[j]) {
			break
		}
	}
	return -1
}

// mergeMoves lets a step write straight to the register that its result is moved to.
func (k *Kernel) mergeMoves() {
	reads, writes := k.count()
	for i := 0; i < len(k.steps); i++ {
		s := k.steps[i]
		if s.text != "" || reads[s.args[0]] != 1 || writes[s.args[0]] != 1 {
			continue
		}
		j := k.producer(s.args[0], i, func(o *step) bool { return o.result == s.result || slices.Contains(o.reads(), s.result) })
		if j < 0 {
			continue
		}
		if p := k.steps[j]; p.tied < 0 || p.args[p.tied] == s.result || !slices.Contains(p.reads(), s.result) {
			p.result = s.result
			k.steps = slices.Delete(k.steps, i, i+1)
			i--
		}
	}
}

// foldLoads turns a load with one user into that user's memory operand.
func (k *Kernel) foldLoads() {
	reads, writes := k.count()
	for i := 0; i < len(k.steps); i++ {
		s := k.steps[i]
		capital := strings.IndexAny(strings.Join(placeholder.FindAllString(s.text, -1), ""), "ABC")
		if capital < 0 {
			continue
		}
		arg := int(strings.Join(placeholder.FindAllString(s.text, -1), "")[capital] - 'A')
		if reads[s.args[arg]] != 1 || writes[s.args[arg]] != 1 {
			continue
		}
		j := k.producer(s.args[arg], i, (*step).stores)
		if j < 0 || !k.canFold(k.steps[j], s) {
			continue
		}
		load := k.steps[j]
		if slices.ContainsFunc(k.steps[j+1:i], func(o *step) bool { return slices.Contains(load.reads(), o.result) }) {
			continue
		}
		s.args[arg], s.folded, s.address, s.loadBytes = nil, arg, load.address, load.loadBytes
		k.steps = slices.Delete(k.steps, j, j+1)
		i--
	}
}

func (k *Kernel) canFold(load, user *step) bool {
	if load.loadBytes == 0 || load.folded >= 0 {
		return false
	}
	opcode, _, _ := strings.Cut(user.text, " ")
	return load.loadBytes == k.Bytes || k.Target == AVX512 && broadcastBytes(opcode) == load.loadBytes
}

func (k *Kernel) weaveStrands() {
	for start := 0; start < len(k.steps); {
		end := start + 1
		for end < len(k.steps) && k.steps[end].weave == k.steps[start].weave {
			end++
		}
		if k.steps[start].weave != 0 {
			copy(k.steps[start:end], dealOut(slices.Clone(k.steps[start:end])))
		}
		start = end
	}
}

// dealOut takes a step from each strand in turn. A step waits for any earlier
// one that shares a register with it, where either writes.
func dealOut(waiting []*step) (dealt []*step) {
	strands := waiting[len(waiting)-1].strand + 1
	for turn := 0; len(waiting) > 0; turn++ {
		i := slices.IndexFunc(waiting, func(s *step) bool { return s.strand == turn%strands })
		if i < 0 {
			continue
		}
		s := waiting[i]
		if !slices.ContainsFunc(waiting[:i], func(o *step) bool {
			return slices.Contains(s.reads(), o.result) || slices.Contains(o.reads(), s.result) || s.result != nil && s.result == o.result
		}) {
			dealt, waiting = append(dealt, s), slices.Delete(waiting, i, i+1)
		}
	}
	return dealt
}
