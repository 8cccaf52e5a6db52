package document

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"os"
	"os/exec"

	"github.com/klippa-app/go-pdfium/requests"
)

const tesseract = "tesseract"

// HasOCR reports whether the program that reads scanned pages is on the PATH.
func HasOCR() bool {
	_, err := exec.LookPath(tesseract)
	return err == nil
}

// recognize draws a page, and has tesseract read the picture.
func (r *pdfReader) recognize(ctx context.Context, page requests.Page) (string, error) {
	const longSide = 3300 // pixels: 300 dpi on a letter-size page, and less on a larger one
	drawn, err := r.engine.RenderPageInPixels(&requests.RenderPageInPixels{
		Page: page, Width: longSide, Height: longSide, ImageFormat: requests.RenderImageFormatGrayscale,
	})
	if err != nil {
		return "", pdfFault(err)
	}
	defer drawn.Cleanup()
	picture, ok := drawn.Result.RenderedImage.(*image.Gray)
	if !ok {
		return "", fmt.Errorf("the PDF engine drew a page as %T", drawn.Result.RenderedImage)
	}
	command := exec.CommandContext(ctx, tesseract, "stdin", "stdout")
	command.Stdin = bytes.NewReader(portableGraymap(picture))
	command.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1") // the other workers need the processors
	text, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", tesseract, err)
	}
	return string(text), nil
}

func portableGraymap(picture *image.Gray) []byte {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	encoded := fmt.Appendf(make([]byte, 0, width*height+32), "P5\n%d %d\n255\n", width, height)
	for y := range height {
		encoded = append(encoded, picture.Pix[y*picture.Stride:][:width]...)
	}
	return encoded
}
