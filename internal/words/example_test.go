package words_test

import (
	"fmt"
	"strings"

	"github.com/rfprint/rfprint/internal/words"
)

func Example() {
	fmt.Println(words.Counted(2, "burst"), words.Percent(0.9999), words.WithPrefix(433.92e6, "Hz"))
	// Output: 2 bursts 99.9% 433.92 MHz
}

func ExampleList() {
	fmt.Println(words.List([]string{"door", strings.Repeat("folder/", 20) + "g001.cu8"}))
	// Output: "door", "folder/folder/folder/folder/folder/folde…der/folder/folder/folder/folder/g001.cu8"
}
