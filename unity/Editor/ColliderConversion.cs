using System.Collections.Generic;
using System.IO;
using UnityEditor;
using UnityEngine;
using UnityCollider = UnityEngine.Collider;
#if UNITY_6000_0_OR_NEWER
using UnityCombine = UnityEngine.PhysicsMaterialCombine;
using UnityMaterial = UnityEngine.PhysicsMaterial;
#else
using UnityCombine = UnityEngine.PhysicMaterialCombine;
using UnityMaterial = UnityEngine.PhysicMaterial;
#endif

namespace Talus.Unity.Editor
{
    /// <summary>Adds our counterpart beside one of Unity's colliders.</summary>
    internal sealed class ColliderConversion
    {
        private readonly Dictionary<UnityMaterial, TalusMaterial> materials =
            new Dictionary<UnityMaterial, TalusMaterial>();

        public static TalusCharacter Convert(CharacterController old)
        {
            var character = Undo.AddComponent<TalusCharacter>(old.gameObject);
            var scale = old.transform.lossyScale.Abs();
            character.radius = old.radius * Mathf.Max(scale.x, scale.z);
            character.height = Mathf.Max(old.height * scale.y, 2 * character.radius);
            character.maxSlope = Mathf.Min(old.slopeLimit, 85);
            character.stepHeight = old.stepOffset;
            character.enabled = old.enabled;
            if ((old.center - Vector3.up * (old.height / 2)).magnitude > 0.1f)
                SceneConversion.Warn(old,
                    "a Talus character has its feet at its transform, so move its model to match");
            return character;
        }

        /// <summary>Null if there is none.</summary>
        public TalusCollider Convert(UnityCollider old)
        {
            var collider = Shape(old);
            if (collider == null)
            {
                SceneConversion.Warn(old, "Talus has no such collider, so it stays");
                return null;
            }
            collider.enabled = old.enabled;
            collider.material = old.sharedMaterial != null ? Convert(old.sharedMaterial) : null;
            return collider;
        }

        private static TalusCollider Shape(UnityCollider old)
        {
            switch (old)
            {
                case BoxCollider from:
                    var box = Undo.AddComponent<TalusBoxCollider>(old.gameObject);
                    (box.center, box.size) = (from.center, from.size);
                    return box;
                case SphereCollider from:
                    var sphere = Undo.AddComponent<TalusSphereCollider>(old.gameObject);
                    (sphere.center, sphere.radius) = (from.center, from.radius);
                    return sphere;
                case CapsuleCollider from:
                    var capsule = Undo.AddComponent<TalusCapsuleCollider>(old.gameObject);
                    (capsule.center, capsule.radius, capsule.height, capsule.direction) =
                        (from.center, from.radius, from.height, (LocalAxis)from.direction);
                    return capsule;
                case MeshCollider from:
                    var mesh = Undo.AddComponent<TalusMeshCollider>(old.gameObject);
                    (mesh.mesh, mesh.convex) = (from.sharedMesh, from.convex);
                    MakeReadable(from);
                    return mesh;
                case TerrainCollider from:
                    var terrain = Undo.AddComponent<TalusTerrainCollider>(old.gameObject);
                    terrain.terrainData = from.terrainData;
                    return terrain;
                default:
                    return null;
            }
        }

        private static void MakeReadable(MeshCollider collider)
        {
            if (collider.sharedMesh == null || collider.sharedMesh.isReadable) return;
            if (AssetImporter.GetAtPath(AssetDatabase.GetAssetPath(collider.sharedMesh)) is ModelImporter importer)
            {
                importer.isReadable = true;
                importer.SaveAndReimport();
            }
            else
            {
                SceneConversion.Warn(collider, $"turn on Read/Write for the mesh \"{collider.sharedMesh.name}\"");
            }
        }

        private static Combine Convert(UnityCombine combine) => combine switch
        {
            UnityCombine.Minimum => Combine.Min,
            UnityCombine.Multiply => Combine.Multiply,
            UnityCombine.Maximum => Combine.Max,
            _ => Combine.Average,
        };

        // It goes beside the original, where the conversion of another scene finds it.
        private TalusMaterial Convert(UnityMaterial old)
        {
            if (materials.TryGetValue(old, out var material)) return material;
            var source = AssetDatabase.GetAssetPath(old);
            var path = source.StartsWith("Assets/", System.StringComparison.Ordinal)
                ? Path.ChangeExtension(source, "talus.asset")
                : AssetDatabase.GenerateUniqueAssetPath("Assets/Talus Material.asset");
            material = AssetDatabase.LoadAssetAtPath<TalusMaterial>(path);
            if (material == null)
            {
                material = ScriptableObject.CreateInstance<TalusMaterial>();
                (material.friction, material.staticFriction, material.restitution) =
                    (old.dynamicFriction, old.staticFriction, old.bounciness);
                (material.frictionCombine, material.restitutionCombine) =
                    (Convert(old.frictionCombine), Convert(old.bounceCombine));
                AssetDatabase.CreateAsset(material, path);
            }
            return materials[old] = material;
        }
    }
}
