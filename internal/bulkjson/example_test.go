package bulkjson_test

import (
	"fmt"
	"strings"

	"github.com/rfprint/rfprint/internal/bulkjson"
)

func ExampleLines() {
	err := bulkjson.Lines(strings.NewReader("{\"id\": 9007199254740993}\n\n{\"id\": \"007\"}\n{"), func(line int, v bulkjson.Value) error {
		fmt.Println(line, v.Get("id"))
		return nil
	})
	fmt.Println(err)
	// Output:
	// 1 9007199254740993
	// 3 007
	// line 4: invalid JSON: unexpected end of JSON input
}
