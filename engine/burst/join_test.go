package burst

import "testing"

// On a live stream, the wait is the delay of the fragment's verdict.
func TestAFragmentDoesNotWaitForTheEndOfAWholeBurst(t *testing.T) {
	var released []span
	j := joiner{profile: Profile{Gap: 100, Short: 10_000, Long: 10_000}, emit: func(p piece) error {
		released = append(released, p.span)
		return nil
	}}
	for start := int64(0); released == nil; start += 100 {
		if start > 11_500 {
			t.Fatal("the fragment is still held, though the two are longer than any burst")
		}
		if start < 4000 || start >= 5000 {
			_ = j.add(piece{span: span{start, 50}}) // only emit could fail
		}
		_ = j.advance(start + 100)
	}
	if released[0] != (span{0, 3950}) {
		t.Errorf("got %v", released)
	}
}
