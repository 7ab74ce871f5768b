package leader

import (
	"context"
	"os"
)

// suspension never comes, as Windows has no Ctrl+Z.
type suspension struct{ signals chan os.Signal }

func catchSuspension() suspension { return suspension{} }

func (suspension) release() {}

func asksToSuspend(os.Signal) bool { return false }

func (suspension) suspend(context.Context) {}
