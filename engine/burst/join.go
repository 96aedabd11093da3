package burst

// piece is one or more pulses, with what was known of the air at its ends.
type piece struct {
	span
	floor                quiet
	startLevel, endLevel float32 // the thresholds there
}

func (p *piece) extend(next piece) {
	p.Length, p.endLevel = next.end()-p.Start, next.endLevel
}

// joiner gathers pulses into bursts. A piece of no length is absent.
type joiner struct {
	profile Profile
	open    piece // may still grow by a pulse
	held    piece // too short for a whole burst, so it waits for the rest of one
	emit    func(piece) error
}

func (j *joiner) add(pulse piece) error {
	if pulse.Length < int64(max(j.profile.MinPulse, 1)) {
		return nil
	}
	if j.open.Length > 0 && pulse.Start-j.open.end() <= int64(j.profile.Gap) && pulse.end()-j.open.Start <= j.profile.maxLength() {
		j.open.extend(pulse)
		return nil
	}
	err := j.close()
	j.open = pulse
	return err
}

// advance says that no later pulse starts before an index.
func (j *joiner) advance(index int64) error {
	if j.open.Length > 0 {
		if index-j.open.end() <= int64(j.profile.Gap) {
			// The open piece can only grow, so once it cannot mend the held one, that need not wait.
			return j.releaseUnless(j.mends(j.open))
		}
		if err := j.close(); err != nil {
			return err
		}
	}
	return j.releaseUnless(j.canMend(index, index))
}

func (j *joiner) releaseUnless(waits bool) error {
	if waits {
		return nil
	}
	return j.release()
}

// mends reports whether a piece is the rest of the held one.
func (j *joiner) mends(p piece) bool { return j.isFragment(p) && j.canMend(p.Start, p.end()) }

func (j *joiner) close() error {
	done := j.open
	j.open = piece{}
	if done.Length == 0 {
		return nil
	}
	if j.mends(done) {
		j.held.extend(done)
	} else {
		if err := j.release(); err != nil {
			return err
		}
		j.held = done
	}
	return j.releaseUnless(j.isFragment(j.held))
}

func (j *joiner) isFragment(p piece) bool { return p.Length < int64(j.profile.Short)*3/4 }

// canMend reports whether the held piece and another could be one burst that interference broke.
func (j *joiner) canMend(start, end int64) bool {
	return j.held.Length > 0 && j.held.Length >= int64(j.profile.Short)/16 &&
		start-j.held.end() <= int64(j.profile.Short)/2 && end-j.held.Start <= int64(j.profile.Long)*9/8
}

func (j *joiner) release() error {
	done := j.held
	j.held = piece{}
	if done.Length < max(j.profile.minLength(), 1) {
		return nil
	}
	return j.emit(done)
}

// oldest returns the first sample that a burst still to come may hold.
func (j *joiner) oldest(next int64) int64 {
	for _, p := range []piece{j.held, j.open} {
		if p.Length > 0 {
			return p.Start
		}
	}
	return next
}
