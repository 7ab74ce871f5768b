package form

import (
	"strings"

	"sayso/render/locale"
)

// Loss is why a file that a person chose is not on the server.
type Loss string

// The losses. Each ends the key of its message.
const (
	LossFailed Loss = "failed"
	LossLarge  Loss = "large"
	LossNoRoom Loss = "noRoom"
	LossMany   Loss = "many"
	lossGone   Loss = "gone"
)

const (
	uploadPrefix = "fil_"
	lossPrefix   = "!"
)

// Mark returns what a File node posts in place of an upload's id, so that the answer does not
// leave without the file unnoticed. The page's script writes it too.
func (l Loss) Mark(fileName string) string { return lossPrefix + string(l) + ":" + fileName }

// Message says what to do about it, in a field that takes files up to a limit.
func (l Loss) Message(words *locale.Locale, limit int64) string {
	return words.T("error.file."+string(l), "Limit", SizeText(limit), "Number", MaxFiles)
}

// readLoss returns "" for a text that is no Mark.
func readLoss(posted string) (loss Loss, fileName string) {
	mark, marked := strings.CutPrefix(posted, lossPrefix)
	reason, fileName, _ := strings.Cut(mark, ":")
	loss = Loss(reason)
	if marked && (loss == LossFailed || loss == LossLarge || loss == LossNoRoom || loss == LossMany) {
		return loss, validUTF8(fileName)
	}
	return "", ""
}

func standsForFile(posted string) bool {
	loss, _ := readLoss(posted)
	return loss != "" || IsUploadID(posted)
}

// IsUploadID reports whether a text has the form of an upload's id.
func IsUploadID(text string) bool { return strings.HasPrefix(text, uploadPrefix) }

// lose makes a File node say that its file is not there. It says so unasked, as nobody leaves such a field to have it checked.
func (b *binder) lose(n *Node, loss Loss) {
	n.problem = loss.Message(b.Locale, n.Input().MaxBytes)
	n.Error, n.touched = n.problem, true
}
