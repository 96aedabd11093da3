package words_test

import (
	"fmt"

	"github.com/rfprint/rfprint/internal/words"
)

func Example() {
	fmt.Println(words.Counted(2, "burst"), words.Percent(0.9999), words.WithPrefix(433.92e6, "Hz"))
	// Output: 2 bursts 99.9% 433.92 MHz
}
