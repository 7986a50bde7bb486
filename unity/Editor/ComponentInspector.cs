using UnityEditor;

namespace Talus.Unity.Editor
{
    [CustomEditor(typeof(TalusComponent), true), CanEditMultipleObjects]
    internal sealed class ComponentInspector : SectionedInspector
    {
    }
}
