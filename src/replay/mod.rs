//! Recording a world as an animated glTF.
