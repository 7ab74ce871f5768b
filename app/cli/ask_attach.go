package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"sayso/app/attachment"
	"sayso/app/wire"
	"sayso/render/form"
)

// attachedFile is the file of an --attach flag. It is read before anything is sent, and with the rights of whoever named it.
type attachedFile struct {
	path, name string
	content    []byte
}

func (a *asking) readAttachments() error {
	if len(a.attach) > attachment.Most {
		return fmt.Errorf("--attach: there are %d files, and the limit is %d; put some in one archive", len(a.attach), attachment.Most)
	}
	for _, path := range a.attach {
		file, err := a.readAttachment(path)
		if err != nil {
			return fmt.Errorf("--attach: %w", err)
		}
		a.attached = append(a.attached, file)
	}
	return nil
}

func (a *asking) readAttachment(path string) (attachedFile, error) {
	source, name := a.Stdin, "stdin.txt"
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return attachedFile{}, err
		}
		defer file.Close()
		source, name = file, filepath.Base(path)
	}
	content, err := io.ReadAll(io.LimitReader(source, form.MaxFileBytes+1))
	switch {
	case err != nil:
		return attachedFile{}, err
	case len(content) == 0:
		return attachedFile{}, fmt.Errorf("%s is empty, so there is nothing to show", path)
	case len(content) > form.MaxFileBytes:
		return attachedFile{}, fmt.Errorf("%s is larger than the limit of %s", path, form.SizeText(form.MaxFileBytes))
	}
	return attachedFile{path, name, content}, nil
}

// create uploads the files, and makes the request that has them.
func (a *asking) create(ctx context.Context, b backend) (wire.Created, error) {
	in := a.in
	for _, file := range a.attached {
		uploaded, err := b.Upload(ctx, file.name, file.content)
		if err != nil {
			return wire.Created{}, fmt.Errorf("--attach %s: %w", file.path, err)
		}
		in.Attachments = append(in.Attachments, wire.AttachmentInput{FileID: uploaded.FileID})
	}
	created, err := b.Create(ctx, in)
	for i, file := range a.attached {
		blameFlag(err, fmt.Sprint("/attachments/", i), "--attach "+file.path)
	}
	return created, a.explainLostReply(err)
}
