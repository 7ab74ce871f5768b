package app

import "sayso/app/core"

// Core lets a test hold up the writer, and see what is under way.
func (a *App) Core() *core.Core { return a.core }
