//go:build js

// Command bridge is the engine as a WebAssembly module. It gives its worker the
// global goBridge, keeps nothing between calls, and reads files through the
// worker's fs.
package main

import (
	"encoding/json"
	"runtime"
	"syscall/js"
)

// operation answers a call in JSON.
type operation func(*call) ([]byte, error)

func encoded[Result any](do func(*call) (Result, error)) operation {
	return func(c *call) ([]byte, error) {
		result, err := do(c)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	}
}

var operations = map[string]operation{
	"load": encoded(load), "train": encoded(train), "enroll": encoded(enroll),
	"identify": encoded(identify), "verify": encoded(verify), "extract": encoded(extract),
	"evaluate": encoded(evaluateData), "survey": encoded(survey), "draw": encoded(draw), "explain": encoded(explain),
	"radios": encoded(radios), "simulate": encoded(record), "bench": encoded(measure),
}

func main() {
	// Both functions live as long as the worker, so neither is released.
	js.Global().Set("goBridge", map[string]any{
		// A callback must not block, and reading a file does.
		"call": js.FuncOf(func(_ js.Value, args []js.Value) any {
			go answer(args[0], args[1])
			return nil
		}),
		"collect": js.FuncOf(func(js.Value, []js.Value) any {
			go runtime.GC()
			return nil
		}),
	})
	select {}
}

// answer runs a request, and tells a listener. Their shapes are in worker/types.d.ts.
func answer(request, listener js.Value) {
	c := &call{attach: func(data []byte) {
		array := js.Global().Get("Uint8Array").New(len(data))
		js.CopyBytesToJS(array, data)
		listener.Call("attach", array)
	}}
	c.listener.Warn = func(text string) { listener.Call("warn", text) }
	c.listener.Progress = func(stage string, done, total int) { listener.Call("progress", stage, done, total) }
	// CopyBytesToGo panics on all but a Uint8Array, so module/rfprint.js sends nothing else.
	if model := request.Get("model"); model.Truthy() {
		c.modelFile = make([]byte, model.Length())
		js.CopyBytesToGo(c.modelFile, model)
	}
	var result []byte
	err := c.parse(request.Get("options").String())
	if err == nil {
		result, err = operations[request.Get("operation").String()](c)
	}
	if err != nil {
		listener.Call("fail", err.Error())
	} else {
		listener.Call("finish", string(result))
	}
}
