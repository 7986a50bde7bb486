using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Talus.Unity
{
    /// <summary>Between Unity's meshes and the library's. A submesh is a surface, and V runs the other way.</summary>
    internal static class ChunkMesh
    {
        public static (MeshVertex[], MeshTriangle[]) Read(Mesh mesh, Vector3 scale)
        {
            var (positions, normals, uvs, colors) = (mesh.vertices, mesh.normals, mesh.uv, mesh.colors);
            var (vertices, plain) = (new MeshVertex[positions.Length], MeshVertex.Defaults());
            for (var at = 0; at < vertices.Length; at++)
            {
                ref var vertex = ref vertices[at];
                vertex = plain;
                vertex.Position = Vector3.Scale(positions[at], scale);
                if (normals.Length > 0) vertex.Normal = normals[at].Over(scale).normalized;
                if (uvs.Length > 0) (vertex.U, vertex.V) = (uvs[at].x, 1 - uvs[at].y);
                if (colors.Length > 0)
                {
                    (vertex.Color, vertex.Alpha) = (new Vec3(colors[at].r, colors[at].g, colors[at].b), colors[at].a);
                }
            }
            var (triangles, triangle) = (new List<MeshTriangle>(), MeshTriangle.Defaults());
            for (triangle.Surface = 0; triangle.Surface < mesh.subMeshCount; triangle.Surface++)
            {
                var corners = mesh.GetTriangles((int)triangle.Surface);
                for (var at = 0; at < corners.Length; at += 3)
                {
                    (triangle.A, triangle.B, triangle.C) =
                        ((uint)corners[at], (uint)corners[at + 1], (uint)corners[at + 2]);
                    triangles.Add(triangle);
                }
            }
            return (vertices, triangles.ToArray());
        }

        /// <summary>With each vertex skinned to its chunk, of which there are <paramref name="chunks"/>.</summary>
        public static Mesh Create(MeshVertex[] vertices, MeshTriangle[] triangles, int surfaces, int chunks)
        {
            var mesh = new Mesh
            {
                name = "Chunks",
                hideFlags = HideFlags.DontSave,
                indexFormat = vertices.Length > ushort.MaxValue ? IndexFormat.UInt32 : IndexFormat.UInt16,
                vertices = Array.ConvertAll(vertices, vertex => (Vector3)vertex.Position),
                normals = Array.ConvertAll(vertices, vertex => (Vector3)vertex.Normal),
                uv = Array.ConvertAll(vertices, vertex => new Vector2(vertex.U, 1 - vertex.V)),
                colors = Array.ConvertAll(vertices,
                    vertex => new Color(vertex.Color.X, vertex.Color.Y, vertex.Color.Z, vertex.Alpha)),
                boneWeights = Array.ConvertAll(vertices,
                    vertex => new BoneWeight { boneIndex0 = (int)vertex.Chunk, weight0 = 1 }),
                bindposes = Enumerable.Repeat(Matrix4x4.identity, chunks).ToArray(),
                subMeshCount = surfaces,
            };
            var bySurface = triangles.ToLookup(triangle => (int)triangle.Surface);
            for (var surface = 0; surface < surfaces; surface++)
            {
                var corners = new List<int>();
                foreach (var triangle in bySurface[surface])
                {
                    corners.Add((int)triangle.A);
                    corners.Add((int)triangle.B);
                    corners.Add((int)triangle.C);
                }
                mesh.SetTriangles(corners, surface);
            }
            mesh.RecalculateTangents();
            return mesh;
        }

        /// <summary>All of an asset's leaves.</summary>
        public static Mesh Create(Asset asset)
        {
            asset.GetMesh(Constants.NoIndex, out var vertices, out var triangles);
            return Create(vertices, triangles, asset.GetSurfaces().Length, (int)asset.GetInfo().Chunks);
        }
    }
}
