//go:build linux && amd64 && !nocuda && !purego

package cuda

import _ "embed"

// Built reports whether this build can reach a GPU.
const Built = true

//go:embed kernels.fatbin
var fatbin string
