package bulkjson_test

import (
	"fmt"
	"strings"

	"github.com/rfprint/rfprint/internal/bulkjson"
)

func ExampleParser_Document() {
	text := `{"name": "doors", "items": [{"id": 9007199254740993}, {"id": "007"}]}`
	rest, err := new(bulkjson.Parser).Document(strings.NewReader(text), func(key string, item bulkjson.Value) error {
		fmt.Println(key, item.Get("id"))
		return nil
	})
	fmt.Println(rest.Get("name"), err)
	// Output:
	// items 9007199254740993
	// items 007
	// doors <nil>
}
