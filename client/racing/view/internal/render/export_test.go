package render

// Models lists the queued models in the order that they are painted.
func (s *Scene) Models() (models []*Model) {
	for _, key := range s.order.sorted() {
		if m := s.entries[uint32(key)].model; m != nil {
			models = append(models, m)
		}
	}
	return models
}
