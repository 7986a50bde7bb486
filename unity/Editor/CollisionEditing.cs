using System;
using System.IO;
using System.Text;
using UnityEditor;
using UnityEngine;

namespace Talus.Unity.Editor
{
    /// <summary>Edits collision settings through a world, so that the library judges every change.</summary>
    public static class CollisionEditing
    {
        /// <summary>The settings that worlds use by default. They are made if the project has none.</summary>
        public static TalusCollisionSettings ProjectSettings()
        {
            var settings = TalusCollisionSettings.Project;
            if (settings != null) return settings;
            if (!AssetDatabase.IsValidFolder("Assets/Resources")) AssetDatabase.CreateFolder("Assets", "Resources");
            settings = ScriptableObject.CreateInstance<TalusCollisionSettings>();
            AssetDatabase.CreateAsset(settings, $"Assets/Resources/{TalusCollisionSettings.ResourceName}.asset");
            return settings;
        }

        /// <summary>
        /// Keeps what <paramref name="edit"/> does to a world's channels and presets. If it throws, nothing
        /// changes.
        /// </summary>
        public static void Edit(TalusCollisionSettings settings, Action<World> edit)
        {
            using var world = World.Create();
            settings.ApplyTo(world);
            edit(world);
            var toml = Encoding.UTF8.GetString(world.SaveCollisionBytes());
            Undo.RecordObject(settings, "Edit Collision Settings");
            settings.toml = toml;
            EditorUtility.SetDirty(settings);
            TalusWorld.ApplyAsset(settings);
            Simulation.ShowWarnings();
        }

        /// <summary>Makes a channel and a preset of each named layer, which collide as the layer matrix says.</summary>
        public static void ImportLayers(TalusCollisionSettings settings)
        {
            AssetDatabase.SaveAssets();
            Edit(settings, world =>
                world.LoadCollision(Path.Combine(Path.GetDirectoryName(Application.dataPath), "ProjectSettings")));
        }

        [MenuItem("Tools/Talus/Channels and Presets")]
        private static void Open() => Selection.activeObject = ProjectSettings();
    }
}
