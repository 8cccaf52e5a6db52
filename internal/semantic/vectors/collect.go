package vectors

import (
	"errors"
	"fmt"
	"time"

	"sindexer/hnsw"
)

const (
	// packBytes bounds the memory that collecting or merging a pack takes.
	packBytes = 48 << 20
	// saveInterval bounds how much paid work a crash can lose.
	saveInterval = time.Second
)

// collector turns finished batches into packs.
type collector struct {
	*run
	builder    packBuilder
	dimensions int
	// refusedKeys holds refused texts met before any vector has told the dimensions.
	refusedKeys []Key
}

func (c *collector) collect(batches <-chan *batch) (err error) {
	defer func() { err = errors.Join(err, c.flush()) }()
	var saves <-chan time.Time
	if c.IsService {
		saves = time.Tick(saveInterval)
	} else if c.IsSlow {
		saves = time.Tick(2 * saveInterval)
	}
	for b := range batches {
		if err := c.saveWhileWaiting(b, saves); err != nil {
			return err
		}
		for i, vector := range b.vectors {
			if err := c.add(b.keys[i], vector); err != nil {
				return err
			}
		}
		if len(c.builder.keys)*c.dimensions >= packBytes {
			if err := c.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

// saveWhileWaiting waits for a batch, which may take minutes, and meanwhile stores those before it.
func (c *collector) saveWhileWaiting(b *batch, saves <-chan time.Time) error {
	for {
		select {
		case <-b.done:
			return nil
		case <-saves:
			if err := c.flush(); err != nil {
				return err
			}
		}
	}
}

func (c *collector) add(key Key, vector []float32) error {
	switch {
	case vector == nil:
		return nil
	case len(vector) == 0:
		c.refusedKeys = append(c.refusedKeys, key)
		return nil
	case c.dimensions == 0 && len(vector) <= hnsw.MaxDimensions:
		c.dimensions = len(vector)
	}
	if err := CheckDimensions(len(vector), c.dimensions); err != nil {
		return err
	}
	c.builder.add(key, vector)
	return nil
}

// CheckDimensions returns an error if a model gives vectors of another length than those stored under its name.
func CheckDimensions(given, stored int) error {
	switch {
	case given > hnsw.MaxDimensions:
		return fmt.Errorf("the model gives vectors of %d dimensions, and the most is %d", given, hnsw.MaxDimensions)
	case given != stored:
		return fmt.Errorf("the model gives vectors of %d dimensions, but those stored under its name have %d; "+
			"set EMBEDDING_MODEL to the new model's own name, or clear the index", given, stored)
	}
	return nil
}

func (c *collector) flush() error {
	if c.dimensions == 0 || len(c.builder.keys)+len(c.refusedKeys) == 0 {
		return nil
	}
	for _, key := range c.refusedKeys { // a vector of zeros matches nothing, and keeps the text from being sent again
		c.builder.add(key, make([]float32, c.dimensions))
	}
	err := c.publish(&c.builder, noPack)
	c.builder, c.refusedKeys = packBuilder{}, nil
	if err == nil && c.isCostly() {
		c.storeRate()
		err = c.mergeSmall()
	}
	return err
}
