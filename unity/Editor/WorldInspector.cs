using UnityEditor;
using UnityEngine;

namespace Talus.Unity.Editor
{
    [CustomEditor(typeof(TalusWorld))]
    internal sealed class WorldInspector : SectionedInspector
    {
        public override bool RequiresConstantRepaint() => Application.isPlaying;

        public override void OnInspectorGUI()
        {
            base.OnInspectorGUI();
            if (!Application.isPlaying || ((TalusWorld)target).Simulation.World is not { } world) return;
            var stats = world.GetStats();
            var time = stats.PrepareMs + stats.SolveMs + stats.ContactsMs + stats.DestructionMs + stats.EventsMs;
            EditorGUILayout.HelpBox(
                $"{stats.Bodies} bodies, {stats.AwakeBodies} awake. The last step took {time:F2} ms.",
                MessageType.None);
        }

        protected override void EndSection(Section section)
        {
            if (section != Section.Collision || !GUILayout.Button("Edit Channels and Presets")) return;
            var own = ((TalusWorld)target).collisionSettings;
            Selection.activeObject = own != null ? own : CollisionEditing.ProjectSettings();
        }
    }
}
