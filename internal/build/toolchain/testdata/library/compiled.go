//go:build throng

package throng

import _ "github.com/throng/throng/link"
